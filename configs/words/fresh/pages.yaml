# Model-written, to check the default recipe away from the tasks it was developed on.
course: [lecture, assignments, grading]
faculty: [associate professor, committee, teaching]
project: [sponsored, our research, people]
student: [graduate student, hobbies, friends]
