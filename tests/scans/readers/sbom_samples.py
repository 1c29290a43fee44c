"""A small SBOM in every format."""

PURL = "pkg:npm/deep@1.1.0"
# Each describes an application that holds PURL and a blob with no purl.
SBOMS = {
    "cyclonedx.json": {
        "bomFormat": "CycloneDX",
        "metadata": {"component": {"name": "app", "purl": "pkg:npm/app@1.0.0"}},
        "components": [
            {"name": "blob", "components": [{"name": "deep", "purl": f"{PURL}?arch=any#lib"}]},
            {"type": "file", "name": "/etc/motd"},
        ],
    },
    "cyclonedx.xml": f"""<?xml version="1.0"?>
<bom xmlns="http://cyclonedx.org/schema/bom/1.6">
  <metadata>
    <tools><components><component><name>tool</name></component></components></tools>
    <component><name>app</name><purl>pkg:npm/app@1.0.0</purl></component>
  </metadata>
  <components><component type="library">
    <supplier><name>Supplier</name></supplier>
    <name>blob</name>
    <pedigree><ancestors><component><name>old</name></component></ancestors></pedigree>
    <components><component><name>deep</name><purl>{PURL}</purl></component></components>
  </component></components>
</bom>
""",
    "spdx.json": {
        "spdxVersion": "SPDX-2.3",
        "documentDescribes": ["SPDXRef-app"],
        "packages": [
            {
                "SPDXID": "SPDXRef-app",
                "name": "app",
                "externalRefs": [{"referenceLocator": "pkg:npm/app@1.0.0"}],
            },
            {"SPDXID": "SPDXRef-deep", "name": "deep", "externalRefs": [{"referenceLocator": PURL}]},
            {"SPDXID": "SPDXRef-blob", "name": "blob", "versionInfo": "NOASSERTION"},
        ],
    },
    "tag-value.spdx": f"""SPDXVersion: SPDX-2.3
SPDXID: SPDXRef-DOCUMENT
PackageName: app
SPDXID: SPDXRef-app
ExternalRef: PACKAGE-MANAGER purl pkg:npm/app@1.0.0
FileName: ./main.c
SPDXID: SPDXRef-file
PackageName: deep
SPDXID: SPDXRef-deep
PackageComment: <text>Quoted:
PackageName: ghost
</text>
ExternalRef: PACKAGE-MANAGER purl {PURL}
PackageName: blob
Relationship: SPDXRef-app DESCRIBED_BY SPDXRef-DOCUMENT
""",
    "spdx3.json": {
        "@context": "https://spdx.org/rdf/3.0.1/spdx-context.jsonld",
        "@graph": [
            {"type": "software_Sbom", "spdxId": "urn:sbom", "rootElement": ["urn:app"]},
            {"type": "software_Package", "spdxId": "urn:app", "software_packageUrl": "pkg:npm/app@1.0.0"},
            {"type": "software_Package", "spdxId": "urn:deep", "externalIdentifier": [{"identifier": PURL}]},
            {"type": "software_Package", "spdxId": "urn:blob", "name": "blob"},
            {"type": "software_File", "spdxId": "urn:file", "name": "main.c"},
        ],
    },
}


def bom(*purls, **more):
    components = [{"type": "library", "name": "part", "purl": purl, "bom-ref": purl} for purl in purls]
    return {"bomFormat": "CycloneDX", "specVersion": "1.6", "components": components, **more}
