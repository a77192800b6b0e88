"""What every lecture's title page says."""

COURSE = {
    "course": "Statistical Learning Theory",
    "credit": (
        r"These notes follow the course 18.465, \emph{Topics in Statistics: Statistical Learning Theory}, "
        r"given by Dmitry Panchenko at MIT in 2007 and published by MIT OpenCourseWare. The results and the plan "
        r"are that course's. The wording is new, and steps that were not legible in our copy have been rebuilt."
    ),
}
