from crosstrain._product import main

main()
