# `day` counts from the Monday on which the work began. A message with none is dated by the code.
invoice:
  {from: rep, to: clerk, day: 21, subject: "Invoice {first_issue}",
   body: "Our invoice for the pump job is attached, with the timesheets and the bills for what we bought in."}
reissue:
  {from: rep, to: clerk, day: 23, subject: "Re: Invoice {first_issue}",
   body: "We left a line off. Please use the attached {invoice} instead. The backing papers are the same."}
amendment:
  {from: owner, to: clerk, day: 3, subject: "Fwd: paperwork",
   body: "For the file. This is where the second amendment stands."}
rates:
  {from: rep, to: manager, day: 4, subject: "New rates",
   body: "A reminder that we have put the rates of Amendment 2 into our system from Monday."}
overtime:
  {from: manager, to: rep, day: 4, subject: "Re: commissioning day",
   body: "Yes, {c.lead} may stay on after five on {d.fourth.start:%A}, until {e.overtime_until:%H:%M}."}
saturday:
  {from: rep, to: deputy, day: 3, subject: "Gate for Saturday",
   body: "Following the call with {c.manager}, {c.lead} will be in on Saturday morning. Can somebody open up?"}
signed_sheet:
  {from: deputy, to: clerk, subject: "Today's sheet",
   body: "Signed and scanned just now. I am off for the afternoon."}
off_hire:
  {from: deputy, to: rep, subject: "Temporary pump",
   body: "The new pump is running, so the temporary one is off hire today, {d.fourth.start:%d %B %Y}. Collect it when you can."}
parking_and_hire:
  {from: deputy, to: rep, subject: "Re: parking",
   body: "Your van can use the bay by the boiler house. On second thoughts we will keep the standby set connected while the new one beds in, so make its last day {until:%d %B %Y}."}
parking:
  {from: deputy, to: rep, subject: "Re: parking",
   body: "Your van can use the bay by the boiler house. If your lorry cannot fetch the standby set before {until:%d %B %Y}, it is in nobody's way in the yard."}
pipe:
  {from: storekeeper, to: manager, subject: "This morning's drop",
   body: "Not all of it came. My tag is in the picture."}
valves:
  {from: rep, to: storekeeper, day: 11, subject: "Collection",
   body: "Thanks for having the spare valves ready for our driver. A credit will follow."}
clock:
  {from: deputy, to: manager, subject: "Barrier serviced",
   body: "The barrier people came first thing today, {e.clock_fixed:%d %B %Y}. They greased the arm, changed the reader and took its clock off winter time at last. No charge."}
lagging:
  {from: manager, to: rep, day: 2, subject: "Lagging",
   body: "I have signed for the lagging, so go ahead. I gather {c.owner} is happy with it."}
card:
  {from: rep, to: deputy, day: 19, subject: "Cards for your register",
   body: "For your records, {c.second} passed the assessment, and the engineer's card runs from {e.qualified:%d %B %Y}."}
bank:  # After the last run, so that nothing has been paid to the new account.
  {from: bank, to: clerk, day: 32, subject: "Our bank details",
   body: "Please see the attached letter and update your records before the next payment."}
chaser:
  {from: rep, to: owner, day: 35, subject: "Payment this week?",
   body: "{invoice} falls due on Thursday. {c.manager} has seen all the work, so I trust that it can go through in full."}
backlog:
  {from: clerk, to: manager, day: 37, subject: "Thursday",
   body: "I can't join the walk-round tomorrow. I have a fortnight of suppliers' post in my tray."}
