from compliance_site.cli import main

main()
