from derive.judge import Allowance, Cause, Claim, Status
from derive.notation import read


def test_a_question_is_charged_to_the_allowance(judge):
    allowance = Allowance(100)
    with judge.charging(allowance):
        assert judge.decide(Claim(read("(a + 17)^2 >= 68a"))).status is Status.PROVED
    assert 0 < allowance.seconds < 100


def test_a_reserve_is_drawn_once_and_only_in_time():
    in_time, too_late = Allowance(1, reserve=3), Allowance(0, reserve=3)
    for allowance in (in_time, in_time, too_late):
        allowance.draw_on_reserve()
    assert (in_time.seconds, too_late.seconds) == (4, 0)


def test_a_question_that_was_not_tried_can_be_asked_again(judge):
    claim = Claim(read("(a + 19)^2 >= 76a"))
    with judge.charging(Allowance(0)):
        assert judge.decide(claim).cause is Cause.TIME
    assert judge.decide(claim).status is Status.PROVED
