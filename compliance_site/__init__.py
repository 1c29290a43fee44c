import os

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "compliance_site.settings")
