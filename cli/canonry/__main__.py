from canonry.commands.main import main

main()
