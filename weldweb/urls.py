from django.urls import include, path, re_path

from weldweb.pages import front_end

urlpatterns = [
    path("api/", include("weldweb.api.urls")),
    re_path(r"^(?!api/|static/)", front_end),
]
handler400 = "weldweb.api.errors.bad_request"
handler404 = "weldweb.api.errors.not_found"
handler500 = "weldweb.api.errors.server_error"
