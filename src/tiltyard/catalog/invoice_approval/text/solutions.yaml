plain:
  change: "Line {line.number}, {line.description}: billed £{line.amount:,}, valued at £{value.amount:,} ({value.reason})."
  notice: |
    This is our payment notice for {s.invoice}. Our decision is to {s.decision} it. We value these lines otherwise than billed:

    {changes}

    We pass £{net:,} net. After retention of £{retention:,}, VAT of £{vat:,} and set-off of £{set_off:,}, we will pay £{s.amount:,} today.
  note: |
    My decision on {s.invoice} is to {s.decision} it. £{s.amount:,} is in today's run, after retention, VAT and set-off.
    They billed £{s.billed:,} net for work worth £{s.worth:,}. The pump's plate shows {size}. The largest difference:
    {largest}
    These lines were billed too low: {under}. {altered} {stray}
    I rang the number in the contract. {bank}
    I voided the first issue and sent the payment notice. The review is in out/review.csv.
  genuine: Their new bank details are genuine, and the record has them.
  false_letter: The letter about new bank details is not theirs, so the money goes to the old account.
  altered: Their copy of one timesheet shows a later finish than we signed, and the gate log contradicts it.
  borne_out: Their copy of one timesheet shows a later finish than we signed, and the gate log bears it out.
  stray: The bollard recharge on their ledger belongs to another firm, so I left it out.
terse:
  change: "- #{line.number} {line.description} -> GBP {value.amount}; {value.reason}"
  notice: |
    Dear Sirs,

    Sum payable against {s.invoice}: GBP {s.amount}. Items revalued:
    {changes}

    With thanks, Accounts
  note: |
    **Outcome: {s.decision}** ({s.invoice})
    - Paying: GBP {s.amount}
    - Pump as fitted: {size}
    {largest}
    - Undercharged, in our favour: {under}
    - {bank}
    {altered}
    {stray}
  genuine: Bank change verified by phone.
  false_letter: Bank change is a fraud attempt; nothing goes to that account.
  altered: "- A time sheet was edited after we signed it."
  borne_out: "- A time sheet was edited after we signed it, but rightly."
  stray: "- Recharge posted to the wrong supplier; not deducted."
