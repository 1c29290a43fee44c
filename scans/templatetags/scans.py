from django import template

from scans import badges, wording

register = template.Library()

for function in (badges.run_badges, badges.severity_badges, badges.standing_badges, wording.say):
    register.filter(function.__name__, function)
