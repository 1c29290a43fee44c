UNFOLD = {
    "SITE_TITLE": "Duecourse",
    "SITE_HEADER": "Duecourse",
    "SITE_URL": None,
    "SHOW_HISTORY": False,
    "STYLES": ["/static/core/duecourse.css"],
}
