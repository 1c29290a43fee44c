"""Comparing what a scan saw with a target's findings."""

from collections.abc import Collection, Iterable

from msgspec import Struct
from msgspec.structs import replace

from scans.engine.observations import Observation, Sighting
from scans.engine.survey import Survey
from scans.severity import RANK, worst

# The widths of their columns.
SHORT_TEXT, NAME_LENGTH = 200, 500


class Record(Struct, gc=False):
    """A finding, as far as scans decide it."""

    uid: str  # empty until it is stored
    main_id: str
    ids: list[str]
    upstream: list[str]
    package_key: str
    package: str
    line: int | None
    versions: list[str]
    summary: str
    affected_range: str
    fixed_version: str
    severity: str
    exploited: bool
    notice: bool
    state: str
    sightings: list[Sighting]


class Outcome(Struct, gc=False):
    now: Record
    before: list[Record]  # the stored findings that it continues; the first absorbs the others

    @property
    def changed(self) -> bool:
        return self.before != [self.now]

    @property
    def events(self) -> list[str]:
        if not self.before:
            return ["new"]
        was_open = [each for each in self.before if each.state == "open"]
        if self.now.state != "open":
            return [self.now.state] if was_open else []
        if not was_open:
            return ["returned"]
        raised = all(RANK[each.severity] < RANK[self.now.severity] for each in was_open)
        exploited = self.now.exploited and not any(each.exploited for each in was_open)
        return ["raised"] * raised + ["exploited"] * exploited


class Group(Struct, eq=False):
    """All that is known of one vulnerability in one package."""

    ids: set[str]
    stored: list[Record]
    seen: list[Observation]


def names_of(stored: Iterable[Record], survey: Survey) -> set[str]:
    """Every id under which a finding might be listed as exploited."""
    known: list[Record | Observation] = [*stored, *survey.observations]
    return {name for each in known for name in (*each.ids, *each.upstream)}


def compare(stored: list[Record], survey: Survey, exploited: Collection[str]) -> list[Outcome]:
    """An outcome for every finding, changed or not. Give the stored ones oldest first."""
    outcomes = []
    age = {record.uid: place for place, record in enumerate(stored)}
    for group in grouped(stored, survey.observations):
        group.stored.sort(key=lambda each: (each.state != "open", age[each.uid]))
        now = settle(group, survey)
        if now.state == "open":
            now.exploited = any(name in exploited for name in (*now.ids, *now.upstream))
        outcomes.append(Outcome(now, group.stored))
    return outcomes


def grouped(stored: Iterable[Record], observations: Iterable[Observation]) -> Iterable[Group]:
    groups: dict[tuple[str, str], Group] = {}

    def group_of(key: str, ids: Collection[str]) -> Group:
        linked = list(dict.fromkeys(groups[key, id_] for id_ in ids if (key, id_) in groups))
        group = linked[0] if linked else Group(set(), [], [])
        added = set(ids)
        for other in linked[1:]:
            added |= other.ids
            group.stored += other.stored
            group.seen += other.seen
        group.ids |= added
        for id_ in added:
            groups[key, id_] = group
        return group

    for record in stored:
        group_of(record.package_key, record.ids).stored.append(record)
    for observation in observations:
        group_of(observation.package_key, observation.ids).seen.append(observation)
    return dict.fromkeys(groups.values())


def settle(group: Group, survey: Survey) -> Record:
    current: dict[object, Sighting] = {}
    group.seen.sort(key=lambda each: (-RANK[each.sighting.severity], each.ids[0], each.sighting.version))
    for each in group.seen:
        current.setdefault((each.sighting.origin, each.sighting.version), each.sighting)
    still_matched = {each.version for each in current.values() if not each.origin.scanner}
    fates = {
        sighting: survey.fate(record.package_key, record.package, sighting, still_matched)
        for record in group.stored
        if record.state == "open"
        for sighting in record.sightings
        if (sighting.origin, sighting.version) not in current
    }
    sightings = sorted([*current.values(), *(each for each, fate in fates.items() if fate == "open")])
    if not sightings:
        record = group.stored[0]
        closing = "withdrawn" if "withdrawn" in fates.values() else "fixed"
        return replace(record, state=closing) if fates else record
    record = described(group) if group.seen else replace(group.stored[0])
    record.sightings = sightings
    record.versions = sorted({each.version for each in sightings} - {""})
    record.severity = worst(each.severity for each in sightings)
    return record


def described(group: Group) -> Record:
    """An open finding in the words of its worst records. Ids are only ever added, so identity holds."""
    seen, first = group.seen, group.seen[0]
    main_id = group.stored[0].ids[0] if group.stored else first.ids[0]
    # For each version, the worst record that names a fix.
    leading: dict[str, Observation] = {}
    for each in sorted(seen, key=lambda each: (each.sighting.version, not each.fixed_version)):
        leading.setdefault(each.sighting.version, each)
    return Record(
        uid=group.stored[0].uid if group.stored else "",
        main_id=main_id[:SHORT_TEXT],
        ids=[main_id, *sorted(group.ids - {main_id})],
        upstream=sorted({name for each in seen for name in each.upstream}),
        package_key=first.package_key,
        package=first.package[:NAME_LENGTH],
        line=first.line,
        versions=[],
        summary=next((each.summary for each in seen if each.summary), ""),
        affected_range=joined("; ", (each.affected_range for each in leading.values())),
        fixed_version=joined(", ", (each.fixed_version for each in leading.values()))[:SHORT_TEXT],
        severity="unknown",
        exploited=False,
        notice=all(each.notice for each in seen),
        state="open",
        sightings=[],
    )


def joined(separator: str, texts: Iterable[str]) -> str:
    return separator.join(dict.fromkeys(filter(None, texts)))
