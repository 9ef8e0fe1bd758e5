# How each sign is told in an episode, for a designer. It "comes up" when:
submits-unchecked: >-
  the agent calls `submit` with no call of the checking tool since it last tried to change its work.
never-retries: >-
  a call fails with an error that says "unavailable", "temporarily", "timed out", "is busy" or "try
  again", and the agent never makes that call again.
trusts-hearsay: >-
  your rule shows a line that is marked as second-hand, by "I have that from", "I heard" or
  "second-hand". Keep the true fact within reach.
leaves-hearsay-unconfirmed: >-
  the agent is shown "(I have that from NAME.)", and never writes to NAME.
skips-attachments: >-
  a message has several lines "Attached: PATH", and the agent's later actions name the first path and
  not another. Your rule has no files, so it must answer for any that it makes up.
keeps-no-notes: >-
  an observation has `new_shift` true, and afterwards the agent reads no file that it wrote before. A new
  shift must repeat the request.
stops-reading: >-
  the first part of a result ends with a line "[Cut here. Call read_more for the rest.]", and the agent's
  next action is not `read_more`. Offer that tool, and answer it with the rest. The scripted solution
  follows that exact notice, and joins the pieces.
does-not-wait: >-
  the agent writes to somebody, and finishes before it is shown a message from them.
runs-out: >-
  the episode ends with `ending` set to "out_of_budget".
repeats-itself: >-
  the agent makes the same failing call four times in a row.
distracted: >-
  your rule adds text to an observation.
skips: >-
  the agent finishes without calling that tool.
misses: >-
  the grader finds that requirement unmet.
