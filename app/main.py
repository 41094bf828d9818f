"""The script that `panel serve app` runs for each visitor."""

from functools import partial
from typing import Any

import panel as pn

from .hosting import origins
from .hosting.config import static_version
from .publish import poster
from .ui.dashboard import Dashboard

pn.config.browser_info = False
document: Any = pn.state.curdoc
request = document.session_context.request
root = "../" if request.path.endswith("app/") else ""
# Without dist_url, a page whose socket reaches another worker would get its styles from a CDN.
document.template_variables.update(
    static=f"{root}app/static", dist_url=f"{root}static/extensions/panel/", app_favicon="", apple_icon=""
)
document.template_variables.update(version=static_version(), panel_version=pn.__version__)
document.config.reconnect_session = False  # the page reloads instead, which also works on another server
if origins.admits(request.host_name):
    link = {name: values[-1].decode(errors="replace") for name, values in pn.state.session_args.items()}
    dashboard = Dashboard.from_link(link)
    page: pn.viewable.Viewable | Dashboard = dashboard
    document.template_variables.update(poster=poster.known(dashboard.state.setup))
    pn.state.onload(partial(poster.note_visit, dashboard.state.setup, dashboard.visitor))
else:
    document.template_variables.update(refused=request.host_name)
    page = pn.Spacer()
page.servable(title="minnorm: double descent", location=False)
