"""The workbench: a page in the browser, as a thin layer over the Python API and the reports' templates.

serving    starts the server
guards     lets only the designer in
routes     turns a request into a draft, and answers with a page or its changed parts
project    the designer's folder: their games, house rules and saved results
draft      all that is typed into the page, which is also its address
form       the fields that show a draft, with what is wrong in each
search     the part of a draft that asks for a setting
tasks      what each button does, through the API
jobs       runs a task on a thread of its own, which can be stopped
pages      fills the templates in
"""
