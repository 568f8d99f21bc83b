from sayso.main import main

main()
