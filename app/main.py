"""The script that `panel serve app` runs for each visitor."""

from functools import partial

import panel as pn

from . import url
from .components import send_without_delay
from .dashboard import Dashboard

document = pn.state.curdoc
path = document.session_context.request.path
document.template_variables.update(
    static="static" if path.endswith("/") else "app/static", app_favicon="", apple_icon=""
)
pn.state.onload(partial(send_without_delay, document))
Dashboard(url.restore(pn.state.session_args)).servable(title="minnorm: double descent", location=False)
