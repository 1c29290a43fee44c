"""A person at a browser, who finds things by their English words in whatever language is on screen."""

import re
from concurrent.futures import ThreadPoolExecutor

from django.db import connection
from django.utils.translation import gettext as _

PASSWORD = "a long test password"
PATIENCE_MS = 20_000


def aside(work, *arguments):
    """Runs database work in a thread that has no event loop."""

    def run():
        try:
            return work(*arguments)
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(run).result()


def ending_in(words):
    """An icon's name comes before the words of a link or button."""
    return re.compile(rf"(^|\s){re.escape(_(words))}\s*$", re.IGNORECASE)


class Visitor:
    def __init__(self, page, site):
        self.page, self.site, self.faults = page, site, []
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", lambda message: message.type == "error" and self.fault(message.text))
        page.on("pageerror", self.fault)
        page.on("request", self.check_host)

    def fault(self, what):
        self.faults.append(f"{self.page.url}: {what}")

    def check_host(self, request):
        if not request.url.startswith((f"{self.site}/", "data:", "blob:")):
            self.fault(f"asked for {request.url}")

    def sign_in(self, who, at="/admin/"):
        self.page.context.clear_cookies()
        self.page.goto(at)
        self.page.fill("[name=login]", f"{who}@example.com")
        self.page.fill("[name=password]", PASSWORD)
        self.go(self.page.locator("main [type=submit]"))

    def go(self, control):
        with self.page.expect_navigation():
            control.click()

    def menu(self, words):
        menu = self.page.locator("#nav-sidebar-apps")
        link = menu.locator("a").filter(has_text=ending_in(words)).first
        if not link.is_visible():
            menu.get_by_role("heading", name=_("Set up")).click()
        self.go(link)

    def press(self, words):
        controls = self.page.locator("#main").locator("a[href]:visible, button:visible")
        self.go(controls.filter(has_text=ending_in(words)).first)

    def add(self):
        self.go(self.page.locator("a.addlink"))

    def fill(self, **values):
        """Text is typed, or chosen by its words from a list; a list of words ticks those boxes."""
        for name, value in values.items():
            field = self.page.locator(f"#main [name='{name}']")
            if isinstance(value, list):
                for words in value:
                    self.page.get_by_label(words).and_(field).check()
            elif field.evaluate("field => field.tagName") == "SELECT":
                field.select_option(label=_(value))
            else:
                field.fill(value)

    def choose_file(self, name, content):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        self.page.locator("[type=file]").set_input_files(file)

    def texts(self, selector):
        return [" ".join(text.split()) for text in self.page.locator(selector).all_inner_texts()]
