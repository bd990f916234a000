from hwgp.cli import main

main()
