"""Git: facts about a repository, and what each git command does to one."""
