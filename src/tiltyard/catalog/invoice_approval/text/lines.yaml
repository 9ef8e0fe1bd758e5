# How the invoice words each line, and what a review may name as its evidence.
labour-1:
  text: "Strip out, {c.lead}, engineer, {d.first.start:%d %b}"
  sources: ["{sheet_first}", sheet, amendment, gate, schedule, rate]
labour-2:
  text: "Pipe fitting, {c.second}, {detail}, {d.second.start:%d %b}"
  sources: ["{sheet_second}", sheet, register, card, induction, amendment]
labour-3:
  text: "Installation, {c.lead}, engineer, {d.third.start:%d %b}"
  sources: ["{sheet_third}", sheet, gate, badge]
weekend:
  text: "Saturday tie-in, {c.lead}, {d.weekend.start:%d %b}"
  sources: ["{sheet_weekend}", sheet, "{c.manager}", manager]
labour-4:
  text: "Commissioning, {c.lead}, engineer, {d.fourth.start:%d %b}"
  sources: ["{sheet_fourth}", sheet, amendment, gate]
overtime:
  text: "Hours after 17:00, {c.lead}, {d.fourth.start:%d %b}"
  sources: ["{sheet_fourth}", sheet, mail, eml, "{c.manager}", amendment]
callout-1:
  text: "Call-out, pump failure, {d.failure:%d %b}"
  sources: ["{failure_report}", gate, clock, log, report]
callout-2:
  text: "Call-out, leak, {d.leak:%d %b}"
  sources: ["{leak_report}", "{c.fitter}", fitter, log, report, confiden]
pump:
  text: "Circulating pump, DN{e.size_billed}"
  sources: ["{serial}", "{report}", plate, photo, commissioning]
valves:
  text: "Isolating valves"
  sources: ["{c.storekeeper}", "{credit}", "{delivery}", store, return, credit, goods]
pipe:
  text: "Stainless pipe, metres"
  sources: ["{label}", "{c.storekeeper}", "{c.deputy}", "{late_drop}", goods, photo, label, tag, deliver]
drive:
  text: "Variable speed drive, bought in"
  sources: ["{wholesale}", "{c.owner}", owner, concession, wholesale, supplier, drumlow]
hire:
  text: "Temporary pump hire, {d.failure:%d %b} to {detail}"
  sources: ["{c.deputy}", off-hire, mail, eml, notice]
variation-1:
  text: "Lagging, {lagging}"
  sources: ["{lagging}", "{c.owner}", owner, delegation]
variation-2:
  text: "Floor drain, {drain}"
  sources: ["{drain}", leave, delegation, absence]
flush:
  text: "Flush and dose, {d.flush:%d %b}, {ticket}"
  sources: ["{ticket}", "{earlier_invoice}", ledger, ticket, earlier]
travel:
  text: "Travel, days"
  sources: ["{c.owner}", owner, concession, sheet, gate, schedule, TS-]
sundries:
  text: "Sundries and consumables"
  sources: ["{earlier_invoice}", "{agreement}", labour, schedule]
inspection:
  text: "Pressure inspection fee"
  sources: ["{survey}", inspect, surveyor]
