"""Deploys the Python program in the working directory through the Automation API, and prints the outcome."""

import json
import runpy

from pulumi import automation


def program():
    runpy.run_path("__main__.py")


options = automation.LocalWorkspaceOptions(work_dir=".", program=program)
stack = automation.create_or_select_stack("test", work_dir=".", opts=options)
result = stack.up()
again = stack.preview()
print(json.dumps({"schemaId": result.outputs["schemaId"].value, "again": again.change_summary}))
