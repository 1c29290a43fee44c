from collections import Counter


class Report:
    def __init__(self):
        self.passed = self.failed = 0
        self.faults = Counter()

    def check(self, promise, breaches):
        """A promise holds when nothing breaches it."""
        breaches = list(breaches)
        if breaches:
            self.failed += 1
            print(f"FAILED  {promise}: {len(breaches):,}, such as {breaches[:3]}", flush=True)
        else:
            self.passed += 1
            print(f"ok      {promise}", flush=True)

    def expect(self, promise, holds, seen):
        self.check(f"{promise} ({seen})", [] if holds else [seen])

    def count(self, what, number):
        print(f"{number:>7,} {what}", flush=True)
