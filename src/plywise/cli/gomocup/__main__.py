from plywise.cli.gomocup import main

main()
