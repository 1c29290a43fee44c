MENUS = "compliance_site.back_office.menus"
BLUE_BY_WEIGHT = {50: (97, 0.014), 100: (93, 0.03), 200: (88, 0.06), 300: (81, 0.1), 400: (71, 0.15)}
BLUE_BY_WEIGHT |= {
    500: (62, 0.19),
    600: (52, 0.2),
    700: (46, 0.19),
    800: (40, 0.16),
    900: (35, 0.13),
    950: (27, 0.09),
}

UNFOLD = {
    "SITE_TITLE": "Duecourse",
    "SITE_HEADER": "Duecourse",
    "SITE_SYMBOL": "event_repeat",
    "SITE_URL": None,
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": "/static/core/icon.svg"}],
    "SITE_DROPDOWN": f"{MENUS}.tenant_switcher",
    "SIDEBAR": {"navigation": f"{MENUS}.sidebar"},
    "ACCOUNT": {"navigation": f"{MENUS}.account"},
    "DASHBOARD_CALLBACK": "compliance_site.back_office.home.home",
    "SHOW_HISTORY": False,
    "STYLES": ["/static/core/duecourse.css"],
    "COLORS": {
        "primary": {
            str(weight): f"oklch({light}% {chroma} 258)" for weight, (light, chroma) in BLUE_BY_WEIGHT.items()
        }
    },
}

# ISO dates read the same in both languages, and cannot be mistaken for another day.
FORMAT_MODULE_PATH = "compliance_site.back_office.formats"
