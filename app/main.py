"""The script that `panel serve app` runs for each visitor."""

import panel as pn

from .dashboard import Dashboard

document = pn.state.curdoc
static = "static" if document.session_context.request.path.endswith("/") else "app/static"
document.template_variables.update(static=static, app_favicon="", apple_icon="")
link = {name: values[-1].decode(errors="replace") for name, values in pn.state.session_args.items()}
Dashboard.from_link(link).servable(title="minnorm: double descent", location=False)
document.config.reconnect_session = False  # the page reloads instead, which also works on another server
