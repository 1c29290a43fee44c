"""The parts of a SARIF 2.1 log that are read."""

from typing import Any

from msgspec import Struct, field

MAX_MESSAGE_LENGTH = 2000  # the rest of a text is not read


class Part(Struct, rename="camel"):
    """SARIF spells its keys in camel case."""


class Text(Part):
    text: str | None = None
    id: str | None = None
    arguments: list[Any] | None = None


class Properties(Part):
    security_severity: Any = field(default=None, name="security-severity")
    purls: Any = None


class Configuration(Part):
    level: str | None = None


class Rule(Part):
    id: str | None = None
    short_description: Text | None = None
    help: Text | None = None
    message_strings: dict[str, Text] | None = None
    default_configuration: Configuration | None = None
    properties: Properties | None = None


class ToolComponent(Part):
    name: str | None = None
    rules: list[Rule] | None = None


class Tool(Part):
    driver: ToolComponent
    extensions: list[ToolComponent] | None = None


class Pointer(Part):
    id: str | None = None
    index: int | None = None
    uri: str | None = None
    tool_component: "Pointer | None" = None


class Region(Part):
    start_line: int | None = None
    snippet: Text | None = None


class PhysicalLocation(Part):
    artifact_location: Pointer | None = None
    region: Region | None = None


class LogicalLocation(Part):
    name: str | None = None
    fully_qualified_name: str | None = None


class Location(Part):
    physical_location: PhysicalLocation | None = None
    logical_locations: list[LogicalLocation] | None = None


class Suppression(Part):
    status: str | None = None


class Entry(Part):
    rule_id: str | None = None
    rule_index: int | None = None
    rule: Pointer | None = None
    kind: str | None = None
    level: str | None = None
    message: Text | None = None
    locations: list[Location] | None = None
    analysis_target: Pointer | None = None
    fingerprints: dict[str, Any] | None = None
    partial_fingerprints: dict[str, Any] | None = None
    suppressions: list[Suppression] | None = None
    baseline_state: str | None = None
    properties: Properties | None = None


class Artifact(Part):
    location: Pointer | None = None


class Notification(Part):
    level: str | None = None
    message: Text | None = None
    locations: list[Location] | None = None


class Invocation(Part):
    execution_successful: bool | None = None
    tool_execution_notifications: list[Notification] | None = None
    tool_configuration_notifications: list[Notification] | None = None

    def errors(self) -> list[Notification]:
        notices = (*(self.tool_execution_notifications or ()), *(self.tool_configuration_notifications or ()))
        return [notice for notice in notices if notice.level == "error"]


class Run(Part):
    tool: Tool
    results: list[Entry] | None = None
    artifacts: list[Artifact] | None = None
    invocations: list[Invocation] | None = None


class Log(Part):
    runs: list[Run] | None
