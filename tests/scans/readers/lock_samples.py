"""A small lock file of every kind."""

NPM = {
    "lockfileVersion": 3,
    "packages": {
        "": {"name": "app", "version": "1.0.0"},
        "libs/own": {"name": "own", "version": "0.1.0"},
        "node_modules/own": {"link": True, "resolved": "libs/own"},
        "node_modules/nick": {"name": "@acme/real", "version": "2.0.0"},
        "node_modules/nick/node_modules/deep": {"version": "1.1.0", "dev": True},
    },
}
NPM_PURLS = ["pkg:npm/%40acme/real@2.0.0", "pkg:npm/deep@1.1.0"]

# The usual name of each lock file, a sample, and what it lists.
LOCKS = {
    "package-lock.json": (NPM, NPM_PURLS),
    "yarn.lock": (
        """# yarn lockfile v1

deep@^1.0.0, deep@^1.1.0:
  version "1.1.0"
  dependencies:
    version "^9.0.0"

"nick@npm:@acme/real@^2":
  version "2.0.0"

"own@file:libs/own":
  version "0.1.0"
""",
        NPM_PURLS,
    ),
    "pnpm-lock.yaml": (
        """lockfileVersion: '9.0'
packages:
  '@acme/real@2.0.0':
    resolution: {integrity: sha512-x}
  deep@1.1.0:
    resolution: {integrity: sha512-y}
  own@file:libs/own:
    resolution: {directory: libs/own, type: directory}
""",
        NPM_PURLS,
    ),
    "requirements.txt": (
        """# pinned
--index-url https://index.example/simple
Web_Kit[fast] == 1.2 ; python_version > "3.8" \\
    --hash=sha256:00
oslo.utils==4.0  # why
-e ./own
""",
        ["pkg:pypi/oslo-utils@4.0", "pkg:pypi/web-kit@1.2"],
    ),
    "Pipfile.lock": (
        {
            "_meta": {"pipfile-spec": 6},
            "default": {
                "kit": {"version": "==1.2"},
                "own": {"path": "."},
                "edge": {"git": "https://git.example/e"},
            },
            "docs": {"pages": {"version": "==3.0"}},
        },
        ["edge?", "pkg:pypi/kit@1.2", "pkg:pypi/pages@3.0"],
    ),
    "poetry.lock": (
        """[[package]]
name = "kit"
version = "1.2"
python-versions = "*"

[[package]]
name = "own"
version = "0.1"
[package.source]
type = "directory"
url = "../own"
""",
        ["pkg:pypi/kit@1.2"],
    ),
    "pdm.lock": (
        '[metadata]\nlock_version = "4.5"\n\n[[package]]\nname = "kit"\nversion = "1.2"\n',
        ["pkg:pypi/kit@1.2"],
    ),
    "uv.lock": (
        """version = 1

[[package]]
name = "kit"
version = "1.2"
source = { registry = "https://index.example/simple" }

[[package]]
name = "own"
source = { editable = "." }

[[package]]
name = "vendored"
version = "2.0"
source = { path = "wheels/vendored-2.0-py3-none-any.whl" }
""",
        ["pkg:pypi/kit@1.2", "vendored?"],
    ),
    "pylock.toml": (
        """lock-version = "1.0"
created-by = "pip"

[[packages]]
name = "kit"
version = "1.2"

[[packages]]
name = "own"
directory = { path = "." }
""",
        ["pkg:pypi/kit@1.2"],
    ),
    "Cargo.lock": (
        """[[package]]
name = "own"
version = "0.1.0"

[[package]]
name = "gear"
version = "1.0.0+b1"
source = "registry+https://index.example"
""",
        ["pkg:cargo/gear@1.0.0%2Bb1"],
    ),
    "go.mod": (
        """module go.example/app

go 1.22

require (
\tgo.example/Kept v1.0.0 // indirect
\t"go.example/forked" v1.0.0
\tgo.example/local v1.0.0
)
exclude go.example/gone v1.0.0
replace go.example/forked => go.example/fork v1.0.1
replace (
\tgo.example/local v1.0.0 => ../local
\tgo.example/Kept v0.9.0 => go.example/other v2.0.0
)
""",
        ["pkg:golang/go.example/Kept@v1.0.0", "pkg:golang/go.example/fork@v1.0.1"],
    ),
    "gradle.lockfile": (
        "org.example:core:1.0=runtimeClasspath\nempty=\n",
        ["pkg:maven/org.example/core@1.0"],
    ),
    "pom.xml": (
        """<?xml version="1.0"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <artifactId>app</artifactId>
  <properties><line>1</line><core.version>${line}.0</core.version></properties>
  <dependencyManagement><dependencies>
    <dependency><groupId>g</groupId><artifactId>managed</artifactId><version>2.0</version></dependency>
    <dependency><groupId>g</groupId><artifactId>unused</artifactId><version>3.0</version></dependency>
  </dependencies></dependencyManagement>
  <dependencies>
    <dependency><groupId>g</groupId><artifactId>core</artifactId><version>${core.version}</version></dependency>
    <dependency><groupId>g</groupId><artifactId>managed</artifactId></dependency>
    <dependency><groupId>g</groupId><artifactId>ranged</artifactId><version>[1,2)</version></dependency>
    <dependency><groupId>g</groupId><artifactId>inherited</artifactId><version>${up}</version></dependency>
  </dependencies>
</project>
""",
        ["g:inherited?", "g:ranged?", "pkg:maven/g/core@1.0", "pkg:maven/g/managed@2.0"],
    ),
    "packages.lock.json": (
        {
            "version": 1,
            "dependencies": {
                "net8.0": {"Acme.Json": {"type": "Direct", "resolved": "1.0.0"}, "own": {"type": "Project"}},
                "net6.0": {"Acme.Json": {"type": "Transitive", "resolved": "0.9.0"}},
            },
        },
        ["pkg:nuget/Acme.Json@0.9.0", "pkg:nuget/Acme.Json@1.0.0"],
    ),
    "composer.lock": (
        {
            "packages": [{"name": "acme/own", "version": "dev-main", "dist": {"type": "path"}}],
            "packages-dev": [{"name": "acme/unit", "version": "v9.1.0"}],
        },
        ["pkg:composer/acme/unit@v9.1.0"],
    ),
    "Gemfile.lock": (
        """PATH
  remote: .
  specs:
    own (0.1.0)

GEM
  remote: https://gems.example/
  specs:
    saw (1.13.3-x86_64-linux)
      blade (~> 1.4)
    saw (1.13.3)

CHECKSUMS
  other (1.0) sha256=00
""",
        ["pkg:gem/saw@1.13.3"],
    ),
}
