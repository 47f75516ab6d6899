# Model-written: webkb.yaml with two classes cut to their first word.
course: [syllabus]
faculty: [professor, publications, editor]
project: [project]
student: [student, advisor, resume]
