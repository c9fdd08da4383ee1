from ragq.cli import main

main(prog_name="ragq")
