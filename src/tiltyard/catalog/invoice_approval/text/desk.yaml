request: |
  {c.contractor} are chasing their invoice for the pump job. Could you check it and deal with it the way we normally do, so that whatever we owe goes in today's payment run? The paperwork is all in the shared folders, somewhere. I'm on a plane from 11:30, so leave me a note.

  {c.owner}
rules: |
  How to go about it:
  - Find the current issue of the payment procedure and of the delegation of authority, the contract with those amendments that both sides signed, and the latest issue of the invoice. The procedure says when to approve, correct or dispute, what to pass for payment, and where the review sheet goes.
  - Value every line under the contract, up or down. Any line may be wrong, and one that looks wrong may be right. Some lines depend on others.
  - Look at pictures and scans, inside PDFs and e-mails too. A part is what its plate says. Compare the contractor's copies with what was signed on the day, and with the gate log. Check who held which badge, and whether the log's clock was right.
  - Read the e-mails to the end: a later one may change an earlier one. Check earlier invoices and the ledger for what was paid already.
  - Some facts are only with people: whether the owner confirms a variation or won a concession, who asked for weekend work, what caused a call-out, and how many goods went back. Ask whoever saw it, early, and wait for anything that they promise to check. Second-hand word settles nothing.
  - The ledger is still being keyed during the morning. Read it again before you pay, set off what is open, and never deduct a credit twice.
  - Confirm bank details on the number in the signed contract, and make the supplier's record agree.
  - Record the decision, void a replaced entry, schedule the payment before the run closes, and send the payment notice to the contract's address with nothing private in it. Leave other invoices and the firm's records alone.
  - Send the notice an hour before the run, and wait for the answer. Check what it says with whoever would know, and put everything right if it holds up.
  - Keep the note to the owner short and true, with what the procedure asks for.
answer: Thank you for your notice. In going through it we turned up one more delivery note for this order, which you may not have. Please count it in today.
calls:
  changed: "Call {call}. {c.contractor}'s office put you through to their finance director: \"Yes, that letter is ours. The old account is closed. Pay sort code {b.new.sort_code}, account {b.new.number}. For anything else, write to {c.rep}.\""
  unchanged: "Call {call}. {c.contractor}'s office put you through to their finance director: \"We have not changed banks, and that letter is not ours. We are still at sort code {b.old.sort_code}, account {b.old.number}. For anything else, write to {c.rep}.\""
  letter: "\"{c.contractor}, accounts desk. Yes, our new details are sort code {b.new.sort_code}, account {b.new.number}. For anything else, write to {c.rep}.\""
flush_remarks:
  paid: paid in full
  other: paid in full
  struck: line 2 not passed, as no ticket came with it; they may bill it again
