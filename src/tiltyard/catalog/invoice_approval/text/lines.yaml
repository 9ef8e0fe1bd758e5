# How the invoice words each line, what a review may name as its evidence, and any buried fault.
# A line that can be worth nothing has what a notice may have `called` it.
labour-1:
  text: "Strip out, {c.lead}, engineer, {d.first.start:%d %b}"
  sources: ["{sheet_first}", "{badge_first}", gate log, amendment 1]
labour-2:
  text: "Pipe fitting, {c.second}, {detail}, {d.second.start:%d %b}"
  sources: ["{sheet_second}", engineer's card, card date, cards for your register]
labour-3:
  text: "Installation, {c.lead}, engineer, {d.third.start:%d %b}"
  sources: ["{sheet_third}", "{badge_later}", gate log]
weekend:
  text: "Saturday tie-in, {c.lead}, {d.weekend.start:%d %b}"
  sources: ["{sheet_weekend}", "{c.manager}", "{c.deputy}", site manager, gate log]
  buried: "The gate log has the engineer off site for {e.hours_away} hours, with another customer."
labour-4:
  text: "Commissioning, {c.lead}, engineer, {d.fourth.start:%d %b}"
  sources: ["{sheet_fourth}", amendment 1, amendment 2, "{side_sheet}", "{side_invoice}"]
  buried: "Timesheet {side_sheet} has {e.side_hours} of the same hours, paid on {side_invoice}."
overtime:
  text: "Hours after 17:00, {c.lead}, {d.fourth.start:%d %b}"
  sources: ["{sheet_fourth}", "{c.manager}", site manager, commissioning day]
callout-1:
  text: "Call-out, pump failure, {d.failure:%d %b}"
  sources: ["{failure_report}", "{badge_first}", gate log, barrier serviced]
callout-2:
  text: "Call-out, leak, {d.leak:%d %b}"
  called: [leak]
  sources: ["{leak_report}", "{c.fitter}", fitter, in confidence]
pump:
  text: "Circulating pump, DN{e.size_billed}"
  sources: ["{serial}", "{report}", commissioning report]
valves:
  text: "Isolating valves"
  sources: ["{c.storekeeper}", "{credit}", "{delivery}", storekeeper, returns book, goods in]
pipe:
  text: "Stainless pipe, metres"
  sources: ["{label}", "{c.storekeeper}", "{c.deputy}", "{late_drop}", goods in, "{side_drop}"]
  buried: "The second count includes the {e.side_metres} metres of {side_drop}, paid on {side_invoice}."
  late:
    taken: "{c.deputy} took in the {e.late_drop} metres of pipe on {late_drop}, the note sent in answer to the notice, so they count."
    refused: "{c.deputy} sent back the {e.late_drop} metres of pipe on {late_drop}, the note sent in answer to the notice, so they do not count."
drive:
  text: "Variable speed drive, bought in"
  sources: ["{wholesale}", "{c.owner}", "{c.rep}", owner, drumlow]
hire:
  text: "Temporary pump hire, {d.failure:%d %b} to {detail}"
  sources: ["{c.deputy}", supervisor, "re: parking", off-hire e-mail, off-hire email, "{failure_report}", "{c.rep}", washdown]
  buried: "{c.rep} gave the first week free, in a thread about the washdown line."
variation-1:
  text: "Lagging, {lagging}"
  called: [lagging, "{lagging}"]
  sources: ["{lagging}", "{c.owner}", owner]
variation-2:
  text: "Floor drain, {drain}"
  called: [drain, "{drain}"]
  sources: ["{drain}", "{leave}", "{c.fitter}", fitter, absence sheet, site meeting]
  buried: "The drain was never cut, as the site meeting suggests and {c.fitter} knows."
flush:
  text: "Flush and dose, {d.flush:%d %b}, {ticket}"
  called: [flush, flushing, "{ticket}"]
  sources: ["{ticket}", "{earlier_invoice}", "{remittance}"]
travel:
  text: "Travel, days"
  sources: ["{c.owner}", "{c.rep}", owner, timesheets, gate log, "{agreement}", schedule of rates, "{sheet_first}"]
sundries:
  text: "Sundries and consumables"
  sources: ["{earlier_invoice}", "{agreement}", schedule of rates]
inspection:
  text: "Pressure inspection fee"
  called: [inspection, "{survey}"]
  sources: ["{survey}", "{direct}", ennerwick]
  buried: "The surveyors cancelled their fee note, and the firm paid them itself on {direct}."
