from shiritori_dashboard.cli import main

main(prog_name="shiritori-dashboard")
