# Model-written, after the default recipe was fixed.
course: [lecture, assignments, grading]
faculty: [associate professor, committee, teaching]
project: [sponsored, our research, people]
student: [graduate student, hobbies, friends]
