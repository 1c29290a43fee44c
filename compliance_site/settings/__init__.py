"""Settings come from the environment or from `.env`; docs/settings.md lists them."""
# ruff: noqa: F403

from compliance_site.settings.api import *
from compliance_site.settings.back_office import *
from compliance_site.settings.background import *
from compliance_site.settings.base import *
from compliance_site.settings.logs import *
from compliance_site.settings.mail import *
from compliance_site.settings.operations import *
from compliance_site.settings.scanning import *
from compliance_site.settings.security import *
from compliance_site.settings.sign_in import *
from compliance_site.settings.storage import *
