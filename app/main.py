"""The script that `panel serve app` runs for each visitor."""

from typing import Any

import panel as pn

from .hosting import origins
from .ui.dashboard import Dashboard

pn.config.browser_info = False
document: Any = pn.state.curdoc
request = document.session_context.request
root = "../" if request.path.endswith("app/") else ""
# Without dist_url, a page whose socket reaches another worker would get its styles from a CDN.
document.template_variables.update(
    static=f"{root}app/static", dist_url=f"{root}static/extensions/panel/", app_favicon="", apple_icon=""
)
document.config.reconnect_session = False  # the page reloads instead, which also works on another server
if origins.admits(request.host_name):
    link = {name: values[-1].decode(errors="replace") for name, values in pn.state.session_args.items()}
    page: pn.viewable.Viewable | Dashboard = Dashboard.from_link(link)
else:
    document.template_variables.update(refused=request.host_name)
    page = pn.Spacer()
page.servable(title="minnorm: double descent", location=False)
