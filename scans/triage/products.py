"""Whether the product that a VEX statement speaks of is this target."""

from functools import cached_property

from scans.engine.components import kept
from scans.models.targets import Target
from scans.readers.contents import Component, Statement


def same_version(one: str, other: str) -> bool:
    return one.removeprefix("v") == other.removeprefix("v")


def short_name(product: Component) -> str:
    return product.name.replace(":", "/").rpartition("/")[2].casefold()


def spellings(product: Component) -> set[str]:
    names = {product.name.casefold(), short_name(product)}
    return names | {f"{name}{joint}{product.version.casefold()}" for name in names for joint in " @"}


class Products:
    def __init__(self, target: Target, statements: list[Statement], declared: str) -> None:
        self.target, self.declared = target, declared.strip().casefold()
        own = [target.key, target.name, target.uid.urn, target.git_url, self.declared]
        self.names = {name.casefold() for name in own if name}
        self.subjects = {statement.subject.name for statement in statements if statement.subject}

    @cached_property
    def root(self) -> Component | None:
        """What the target's SBOM says that it describes."""
        reading = kept(self.target.listing_id).reading if self.target.listing_id else None
        return reading.documents[0].subject if reading and reading.kind == "sbom" else None

    @cached_property
    def taken(self) -> set[str]:
        others = Target.objects.exclude(pk=self.target.pk).values_list("key", "name")
        return {name.casefold() for names in others for name in names}

    def is_target(self, statement: Statement, product: Component) -> bool:
        if self.declared and self.declared in {statement.product.casefold(), *spellings(product)}:
            return True
        if self.root and short_name(self.root) == short_name(product):
            return not (self.root.version and product.version) or same_version(
                self.root.version, product.version
            )
        return not self.names.isdisjoint(spellings(product))

    def may_be_target(self, product: Component) -> bool:
        """With nothing to compare, importing a document about one product says that the target is it."""
        return not self.root and len(self.subjects) == 1 and self.taken.isdisjoint(spellings(product))

    def covers_all(self, statement: Statement) -> bool:
        """Whether it speaks of the target as a whole."""
        if statement.subject:
            return not statement.components and self.is_target(statement, statement.subject)
        return any(each.type and self.is_target(statement, each) for each in statement.components)

    def is_foreign(self, statement: Statement) -> bool:
        if not (product := statement.subject) or self.is_target(statement, product):
            return False
        return not (statement.components and self.may_be_target(product))
