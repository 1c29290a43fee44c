# The demo fills in $language and the dates, which follow the day on which it first runs.
tenant: {key: demo, name: Example Devices, time_zone: Asia/Taipei, language: $language}
users:
  - {email: admin@example.com, name: Admin, role: admin}
  - {email: engineer@example.com, name: Engineer, role: member}
  - {email: quality@example.com, name: Quality lead, role: member, language: zh-hant}
  - {email: auditor@example.com, name: Auditor, role: auditor}
systems:
  - key: gateway
    name: Gateway
    versions:
      - {version: "2.1", support_end: $in_28_days, targets: [firmware]}
      - {version: "2.2", support_end: $in_200_days, targets: [firmware, console]}
      - {version: "3.0", targets: [console]}
projects:
  - key: router
    name: Router
    framework: CRA_2024
    default_frequency: monthly
    systems: [gateway]
    notify: [{party_role: vulnerability-contact}, {participant: admin@example.com}]
    participants:
      - {user: admin@example.com, role: manager}
      - {user: quality@example.com, role: manager, deputy: true}
      - {user: engineer@example.com, role: member}
    parties: [{name: PSIRT desk, role: vulnerability-contact, email: psirt@example.com}]
    audits: [{key: conformity, name: Conformity assessment}]
    targets:
      - {key: firmware, name: Firmware, tags: [critical]}
      - {key: console, name: Management console, tags: [critical, web]}
    jobs:
      - key: monthly-scan
        name: Monthly SBOM scan
        audit: conformity
        target: firmware
        assignees: [engineer@example.com]
        recurrence: {unit: monthly, starts_at: $yesterday 09:00, auto_execute: true}
      - key: access-review
        name: Review who may sign firmware
        description: Attach the list of key holders, and note who was removed.
        audit: conformity
        assignees: [admin@example.com]
        hours_allowed: 120
        recurrence: {unit: quarterly, starts_at: $in_5_days 09:00}
      - key: supplier-check
        name: Supplier security questionnaire
        assignees: [quality@example.com]
        questions:
          - Which suppliers deliver software for this product?
          - Does each of them send an SBOM with every release?
        recurrence: {unit: annually, starts_at: $in_28_days 09:00}
schedules:
  - key: weekly
    name: Everything critical
    cron: "0 2 * * 1"
    time_zone: Europe/Berlin
    selector: {kind: tag, tag: critical}
    notify: [admin@example.com]
