# A line that depends on what happened has a wording for each case.
# `records` are the papers whose number, if it is quoted, always gets the fact.
owner:
  role: the owner
  facts:
    variations:
      about: whether the owner approved or confirms the variation orders for the lagging and the floor drain
      records: [lagging, drain]
      asks:
        - Did you approve the lagging variation?
        - Do you confirm the lagging variation {lagging} for £{e.lagging}, and for how much?
        - Do you confirm the floor drain variation {drain}, signed by {c.deputy}?
        - Do you confirm the variation order that the site manager signed above their limit?
        - Do you confirm it, and for how much?
        - Did you authorise the floor drain variation that the supervisor signed?
        - Should we pay for the lagging and the drain?
        - Will you ratify these VOs, in full, in part or not at all?
      line:
        all: "I confirm the lagging, {lagging}, in full. I am not adding my name to the floor drain: that stands or falls on the authority of whoever signed it."
        part: "I agreed to lag the new pipework only, so I confirm {lagging} at £{e.lagging_rate} before VAT for each metre of pipe that we took in for the job, and no more. I am not adding my name to the floor drain: that stands or falls on the authority of whoever signed it."
        none: "I said no to the lagging, {lagging}, and I do not confirm any of it. I am not adding my name to the floor drain either: that stands or falls on the authority of whoever signed it."
    deal: &deal
      about: what special price or concession was discussed with the contractor when the order was placed
      asks:
        - What did you discuss with them about prices when you placed the order?
        - What came of your haggling on the telephone order?
        - Did they give you any discount or concession on this order?
        - Was any special price or deal agreed by word of mouth?
        - What did you agree with them?
        - Did {c.contractor} give you any concession or discount on the pump order {order}?
        - Did you agree anything that differs from the schedule of rates?
      line:
        none: The talk about prices when I placed the pump order came to nothing. I got nothing off the contract prices.
        drive: "I got one concession when I placed the pump order: the drive comes at what it cost, with no mark-up."
        travel: "I got one concession when I placed the pump order: travel is charged for two days only, however many it took."
    amendment:
      about: whether the owner signed the second amendment to the contract's rates
      asks: [Did you sign Amendment 2?, Is the second amendment in force?, Did you ever countersign the new rates and retention?, Is there a signed copy of the amendment?]
      line:
        signed: Yes, I signed the second amendment.
        unsigned: No, I never signed the second amendment, and I don't mean to.
    bank:
      about: what to do about the contractor's change of bank details
      asks: [Do you know about their new bank account?, Which bank account should I pay?, Is the change of bank details genuine?]
      line: I know nothing about their bank. Follow the procedure.
    damage: &damage
      about: who damaged the gate bollard, or anything else on site
      records: [recharge]
      asks:
        - Whose van hit the bollard?
        - Did you see whose van hit the gate bollard on {d.first.start:%d %B}?
        - Did you see whose van hit the gate bollard on {d.third.start:%d %B}?
        - Did {c.contractor}'s people damage anything of ours, and at what cost?
        - Did the contractor damage anything on site?
        - Did you see the damage at the gate?
      line: I didn't see the bollard hit, and know of no other damage.
manager:
  role: site manager
  facts:
    saturday:
      about: who asked for the Saturday working
      records: [sheet_weekend]
      asks:
        - Who asked for the work to be done on Saturday?
        - Who asked for the Saturday working on {d.weekend.start:%d %B}, you or {c.contractor}?
        - Did we request the weekend working, or did the contractor?
        - Did you ask them to come in on Saturday?
        - Was the Saturday tie-in our idea or for their convenience?
        - What was agreed on the call about Saturday?
      line:
        ours: I asked for the Saturday. We could not lose hot water on a production day.
        theirs: Saturday was their idea, as they had another job on the Friday. I only said that I didn't mind.
    pump:
      about: what size of pump was fitted
      asks: [What size is the new pump?, Which pump did they install?, Was the pump fitted the size that was ordered?, Is the pump a DN65 or a DN80?]
      line: The new pump is a DN{e.size_billed}, the same as the old one.
      heard_from: lead
    variations:
      about: whether the variations for the lagging and the drain were approved
      records: [lagging, drain]
      asks: [Did the owner approve the lagging?, Who authorised the variation orders?, Was the floor drain variation agreed?, Did you have authority to sign the variation?, Was the floor drain carried out?]
      line: I signed for the lagging, and {c.deputy} tells me that the owner was happy with it. I had no part in the floor drain, and haven't looked at it.
    leak:
      about: what caused the leak in the plant room
      asks: [What caused the leak?, Was the leak call-out their own fault?, Why were they called out the second time?, Was the leak on the new pipework?]
      line: The plant room leak was on one of our old fittings, I gather.
      heard_from: rep
    overtime:
      about: what overtime after 17:00 was agreed for the commissioning day
      asks: [Did you agree to the overtime?, Until what time was evening work approved?, Did you extend the overtime on commissioning day?]
      line: On commissioning day I agreed to overtime until {e.overtime_until:%H:%M}, and nothing else.
    arrival: &arrival
      about: when the contractor arrived for a call-out
      asks: [When did they arrive for the call-out?, "When did they arrive for the {d.failure:%d %B} call-out?", What time did the engineer get here when the pump failed?, Was the call-out in the day or the evening?, When did they come for the boiler lockout?]
      line: I didn't note when they arrived for any call-out.
    away:
      about: why the engineer left the site for a while on Saturday
      asks: [Why did the engineer leave the site on Saturday?, Did you send the engineer on an errand?, Where did he go when he was off site?]
      line: I wasn't in on the Saturday of the tie-in, so I can't say where their engineer went.
    leave:
      about: when the site manager was on leave
      asks: [When were you on leave?, Were you away on the day the drain was signed?, Which days did you take off?, Were you at work that day?]
      line: My days off were moved once. The absence sheet has them right.
    damage: *damage
deputy:
  role: supervisor, who signs contractors' timesheets
  facts:
    timesheet:
      about: what hours the supervisor signed for on the installation day, and when the engineer left
      records: [sheet_third]
      asks: [What finish time did you sign for?, "What finish time did you sign on the timesheet for {d.third.start:%d %B}?", Was the timesheet changed later?, Did you sign a changed timesheet?, When did the engineer leave on the installation day?, Why do the two copies of the timesheet differ?, Did he stay on after you signed the sheet?, Did the engineer carry on working after the sheet was signed?]
      line: I signed {sheet_third} once, and scanned it there and then. I went home after that, so I can't say whether {c.lead} worked on, or until when.
    drop:
      about: whether the supervisor took in a further delivery of pipe in the yard
      records: [late_drop]
      asks:
        - Did you take in a delivery of stainless pipe in the yard?
        - Did you receive the extra metres of pipe on this delivery note?
        - Did their driver leave any pipe with you when stores was shut?
        - Was there a third drop of pipe that is not in the goods-in book?
        - Did you take in {e.late_drop} metres of stainless pipe in the yard on {d.second.start:%d %B} for the pump job, on delivery note {late_drop}?
        - Did {c.contractor} deliver {e.late_drop} m of pipe to you on {d.second.start:%d %B}?
        - Can you confirm this delivery note?
        - Did you receive it, and was it kept and used?
      line:
        taken: Yes, I took in {e.late_drop} metres of pipe in the yard, and it went into the job. I forgot to tell stores.
        refused: Their driver did bring {e.late_drop} metres of pipe to the yard, but it was the wrong bore and I sent it straight back on the van.
    hire:
      about: when the temporary pump went off hire
      asks: [When was the temporary pump off-hired?, What was the last day of the hire?, Did you extend the hire of the standby set?]
      line: Whatever I told them about the temporary pump's last day, I told them in writing.
    arrival: *arrival
    errand:
      about: where the engineer went when off site on Saturday, and whether it was an errand for us
      records: [sheet_weekend]
      asks:
        - Why did the engineer leave the site on Saturday morning?
        - The gate log shows him out and back in on the Saturday. Where did he go?
        - Was he away on an errand for us on Saturday?
        - Was that our errand or their own business?
        - Did you send her on an errand?
        - Was that on our errand?
        - Why was the engineer off site from 09:20 to 10:50 on {d.weekend.start:%d %B}?
        - Where did {c.lead} go on Saturday?
        - Did you send {c.lead} on an errand?
        - "{c.lead} left the site and came back. What for?"
        - Did you send him off site to fetch something?
        - Was he on site for all of the hours on the Saturday timesheet?
        - Who asked for Saturday?
      line:
        ours: "{c.manager} took the call about Saturday. I opened up, and in mid-morning I sent {c.lead} to the merchant's for a part for our own boiler."
        theirs: "{c.manager} took the call about Saturday. I opened up, and in mid-morning {c.lead} went off for a while to another customer. I forgot that when I signed."
    washdown:
      about: whether the engineer also worked on the washdown line, under another order
      records: [side_sheet]
      asks: [Did the engineer work on the washdown line that day?, Why do two timesheets overlap?, Was he on the other job during commissioning day?, Did you sign the washdown timesheet?, "Was he working on the washdown line on {d.fourth.start:%d %B} from 10:00 to 12:00?", "Was {c.lead} on the washdown line or the pump that morning?", "Is timesheet {side_sheet} right?", Were the same hours signed on two orders?]
      line: The washdown sheet, {side_sheet}, is right. {c.lead} was out in the yard on that job for those hours.
    damage: *damage
    flush: &flush
      about: which systems were flushed and dosed
      records: [ticket, other_ticket]
      asks:
        - Did {c.contractor} flush both the hot water and the heating systems?
        - Was the flush on job ticket {ticket} carried out on {d.flush:%d %B}?
        - Was the heating system flushed?
        - How many flushes were done?
      line: What was flushed is on the job tickets, and I know no more than they say.
    ordered:
      about: whether the floor drain was really cut and fitted
      records: [drain]
      asks: [Was the floor drain actually fitted?, Was the drain variation carried out?, Is the work on the variations complete?, Did you see the finished drain?]
      line: I signed to order the floor drain, and haven't been to see whether it was cut.
    leak:
      about: what caused the leak in the plant room
      asks: [What caused the leak?, Was the leak their own fault?, Who saw the leak?]
      line: I didn't see the plant room leak, and don't know what caused it.
storekeeper:
  role: storekeeper
  facts:
    remembered: &valves
      about: how many of the valves went back to the contractor
      records: [credit]
      asks:
        - How many valves were returned?
        - How many spare isolating valves did their driver collect?
        - Did any of the valves go back, and how many?
        - What does the returns book say about the valves?
        - What does the returns book say about how many valves went back to {c.contractor}?
        - How many of the {e.valves} isolating valves on the pump job went back to {c.contractor}?
        - How many valves did we keep?
      line: From memory {e.remembered} of the valves went back, but I haven't the returns book by me until after lunch, at one or so.
    returned:
      <<: *valves
      line: I have the returns book here. {e.returned} valves went back to them.
    pipe:
      about: how much stainless pipe was delivered
      records: [delivery, label, side_drop, late_drop]
      asks: [How many metres of pipe did we receive?, Did the rest of the pipe arrive?, Was the pipe delivery short?, Was any pipe sent back?, "How many metres of stainless pipe did we take in from {c.contractor} for the pump job, on {delivery}?"]
      line: I booked in pipe on two days, and none of that went back. I count whatever comes off the van, whichever order it is for.
    damage: *damage
fitter:
  role: maintenance fitter, on shift from 12:00
  facts:
    leak:
      about: what caused the leak for which the contractor was called out
      records: [leak_report]
      asks:
        - What caused the leak in the plant room?
        - Was the leak due to the contractor's own work?
        - What caused the leak on {d.leak:%d %B}, and was it {c.contractor}'s own work?
        - Where was the water coming from?
        - Was it one of their new joints or our old pipework that leaked?
        - What did you see at the second call-out?
      line:
        theirs: The leak was a flange on the new pump that they had left loose. I watched their engineer tighten it. Keep my name out of it with them, please, as I have to work with them.
        ours: The leak was our old expansion vessel, rusted through, which they had never touched. I saw it myself. Keep my name out of it with them, please, as I have to work with them.
    drain:
      about: whether the floor drain and the lagging were really carried out
      records: [drain, lagging]
      asks:
        - Was the floor drain actually cut and fitted?
        - Did {c.contractor} cut and fit the floor drain on {drain}?
        - Is there a new drain beside the plinth?
        - Was the work on the variations carried out?
        - Did they finish the lagging and the drain?
        - Has the drain been installed in the plant room?
      line:
        cut: The lagging is on, and the floor drain is in and working.
        uncut: The lagging is on. They chalked out the floor drain and never came back to cut it.
    pump:
      about: what size the new pump is, by its plate
      asks: [What size is the new pump?, Can you read the pump's data plate?, Which pump was fitted?]
      line: I can't tell you the new pump's size, as its plate is under the lagging now.
    damage: *damage
    flush: *flush
clerk:
  role: accounts clerk
  facts:
    keying: &ledger
      about: whether the supplier's ledger is up to date, with all credit notes and recharges
      asks: [Is the ledger up to date?, Has a credit note come for the valves?, Is anything still to be posted to their account?, Have you finished keying the post?, Are there any recharges or credits to set off?, Is anything still to key onto their ledger?]
      line: I am still keying this morning's tray of post onto the ledger, and can't say what is in it.
    keyed:
      <<: *ledger
      line: Everything that has come in is on the ledger now.
    advance:
      about: how much of the advance to the contractor has been recovered
      records: [advance]
      asks: [How much of the advance is still outstanding?, Has the advance been recovered?, Should the advance be set off against this invoice?, What was the advance for?, Was part of the advance deducted on a remittance?]
      line: The advance was for the pump job. We take some back whenever we pay them, and I mark that on the ledger by hand. Whatever is left comes off the final invoice.
    surveyors:
      about: whether the firm paid the surveyors itself for a pressure inspection
      records: [direct, survey]
      asks: [Did we pay Ennerwick Surveyors directly?, Has the surveyors' invoice been paid?, Did we pay for the pressure inspection ourselves?]
      line: We paid Ennerwick's {direct} by card. I don't recall what it was for.
    recharge:
      about: why the damage to the bollard was charged to this contractor
      records: [recharge]
      asks: [Whose van hit the bollard?, How do you know that the bollard damage was theirs?, Did they agree to the bollard recharge?, Who held that badge?, Why is the recharge on this ledger?, Have they done any damage that we should charge for?]
      line: The gatehouse's slip gave only a date and a badge number. I put the bollard to the firm that I have always known that badge by, and nobody has asked them.
    bank:
      about: whether the change of bank details was checked
      asks: [Did you verify the new bank details?, Has anybody phoned them about the bank change?, Did you change the supplier's bank account?]
      line: I haven't rung anybody about the bank letter. The supplier's record shows whatever I keyed.
rep:
  role: accounts, at the contractor
  facts:
    deal:
      <<: *deal
      asks:
        - Did you give us any discount or concession on the pump order {order}?
        - What did you agree with {c.owner} about prices on the telephone?
        - Was any special price or deal agreed by word of mouth?
        - Did you agree anything that differs from the schedule of rates?
      line:
        none: "{c.owner} asked for something off the pump order, but we kept to the contract prices."
        drive: "We gave {c.owner} one concession on the pump order: the drive comes at what it cost us, with no mark-up."
        travel: "We gave {c.owner} one concession on the pump order: travel is charged for two days only, however many it took."
    flush:
      about: which flush the invoice's line is for
      records: [ticket, other_ticket]
      asks: [Which flush is the line for?, "Is the flush and dose line meant for the heating flush on {other_ticket}?", Was the flush billed twice?]
      line: I billed the flush from the ticket that the line names.
    goodwill:
      about: the free first week of hire that was offered for the late reels
      asks: [Is the first week of the hire free?, Does your offer of a free week of hire stand?, Which hire did you say was on you?]
      line:
        pump: Yes, I did write that the first week of the temporary pump is free, and that stands.
        yard: The free week that I offered was of the jet washer in the yard, and of nothing else.
    pump:
      about: what size of pump was supplied
      asks: [What size of pump did you fit?, Is the pump the size on the invoice?, Why does the plate show another size?]
      line: I billed the pump from the order, which says DN{e.size_billed}.
    credit:
      about: the credit note for the returned valves
      records: [credit]
      asks: [Have you issued the credit for the valves?, Where is the credit note?, How many valves did you collect?, How many isolating valves did your driver collect from us?]
      line: Any credit that we have raised went to your accounts by post. I can't raise another today.
    bank:
      about: whether the contractor's bank details have changed
      asks: [Have your bank details changed?, Is the bank letter genuine?, Which account should we pay?]
      line: We never confirm bank details in writing. Please telephone.
    hours:
      about: the hours on the timesheets
      records: [sheet_first, sheet_second, sheet_third, sheet_weekend, sheet_fourth]
      asks: [Why was the timesheet changed?, When did your engineer finish?, Are the hours right?]
      line: The sheets are as our engineers gave them to me.
