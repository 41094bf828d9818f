"""The script that `panel serve app` runs for each visitor."""

from functools import partial

import panel as pn

from .components import send_without_delay
from .dashboard import Dashboard

document = pn.state.curdoc
static = "static" if document.session_context.request.path.endswith("/") else "app/static"
document.template_variables.update(static=static, app_favicon="", apple_icon="")
pn.state.onload(partial(send_without_delay, document))
link = {name: values[-1].decode(errors="replace") for name, values in pn.state.session_args.items()}
Dashboard.from_link(link).servable(title="minnorm: double descent", location=False)
document.config.reconnect_session = False  # the page reloads instead, which also works on another server
