#!/usr/bin/env python3
from compliance_site.cli import main

if __name__ == "__main__":
    main()
