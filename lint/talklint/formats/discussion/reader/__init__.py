"""From a record's text to its typed document, in stages. Each is a function of those before it.

1. Blocks (`source`, on `text.blocks`): the Markdown structure.
2. Labels (`labels`, `titles`): the name or title that starts each line, out of its decoration.
3. Header (`header`, `roster`, `people`, `nicknames`): the fields, the people and their short names.
4. Roles (`roles`, `speakers`, `skips`): whether a line is a title, a speaker's, a skip note or a detail.
5. Sections (`sections`), from the roles alone.
6. The document (`document`), with its `phases` and `turns`, and its `conclusion`, `disagreements` and `positions`.
"""
