# The same contractor's other work. The washdown line ran beside the pump job; the repairs are older.
repairs:
  - [effluent pump, "Sump pump seal kit"]
  - [air compressor, "Receiver relief valve"]
  - [water softener, "Brine valve"]
  - [canteen water heater, "Immersion element"]
  - [chiller, "Glycol pump coupling"]
  - [steam main, "Steam trap set"]
  - [sprinkler booster pump, "Pressure switch"]
  - [roof tank, "Float valve"]
  - [office radiators, "Thermostatic heads"]
order: |
  # Purchase order {po}
  To {c.contractor}, under agreement {agreement}. {work}

  Ordered by {c.owner}
report: |
  # Service report {number}
  Order {po}. {day:%d %B %Y}. Attended the {plant}. Isolated, drained and stripped. {part} renewed. Pressure tested, no leak found, and left running. Engineer: {c.lead}.
invoice: |
  # Invoice {number}
  To {c.firm}. Dated {day:%d %B %Y}. Order {po}, agreement {agreement}. {remark}

  | No. | Description | Qty | Rate | Amount |
  |---|---|--:|--:|--:|
  | 1 | Labour, {sheet} | {hours} | £{rate} | £{labour:.2f} |
  | 2 | {part} | {quantity} | £{price} | £{goods:.2f} |

  Net total £{net:,.2f}

  VAT at 20% £{vat:,.2f}

  **Total £{gross:,.2f}**
delivery: |
  # Delivery note {number}
  To {c.firm}, order {po}. {day:%d %B %Y}.

  | Item | Sent |
  |---|--:|
  | {part} | {quantity} |
remittance: |
  # Remittance advice {number}
  To {c.contractor}, {day:%d %B %Y}.

  | Item | Sum |
  |---|--:|
  | {bill}, as passed, with VAT | £{gross:,.2f} |
  {less}| Sent by bank transfer | £{sent:,.2f} |
less: "| Less, towards {advance} | £{sum:,.2f} |\n"
covering: "Our invoice for the {plant} is attached, with the timesheet."
goodwill:
  pump: "I am sorry that the reels have kept you waiting. I have had a word upstairs, and to make up for it the first week of the standby set that we put in your plant room is on us. The brackets are galvanised, as you asked."
  yard: "I am sorry that the reels have kept you waiting. I have had a word upstairs, and to make up for it the first week of the jet washer that we put in your yard is on us. The brackets are galvanised, as you asked."
subjects: [access, dates, method statement, parts, paperwork, next visit, snags, a few things]
ours:
  - "Production can spare the {plant} on {day:%A} after the first run. Your people should sign in at the gate as usual, and bring their own locks for the isolation."
  - "Our insurers want the test certificate for the {plant}. The last one had the wrong serial number on it, so please check it before it goes."
  - "I can't agree to overtime on the {plant}. If it is not finished by five, make it safe and come back when it suits you."
  - "There was a drip under the {plant} on {day:%d %B}, but it turned out to be condensation. There is no need to send anybody."
  - "We won't want a Saturday for the {plant}. Any weekday will do, so long as stores have a day's warning of deliveries."
  - "Please price lagging for the {plant} separately. It is not an order, and I doubt that we shall do it this year."
  - "The drain by the {plant} was slow on {day:%d %B}. We have rodded it ourselves, so take it off your list."
  - "Your method statement for the {plant} still names our old first-aider. Otherwise I am content with it, and the permit will be at the gatehouse."
  - "Somebody left a stepladder and a box of fittings by the {plant}. They are in the cage in stores whenever your van is next passing."
  - "Do we need to hire anything to cover while the {plant} is off? I would rather do without for {n} hours than have more plant standing about."
theirs:
  - "The merchant now says {n} working days for the parts for the {plant}. I asked about a discount for the wait and got nowhere, I am afraid."
  - "I have pencilled in {day:%d %B} for a look at the {plant}. There is no charge for looking, and I will ring if the diary moves."
  - "The certificate for the {plant} is with our engineer for signing. It should be in the post by {day:%A}, with a copy for your insurers."
  - "Our engineer thinks that the valves on the {plant} have {n} years in them yet. We would leave them alone, and look again at the next service."
  - "We can lend you a set of hoses while the {plant} is off, free of charge. They need to be back with us within {n} days."
  - "Travel for the {plant} is on us, as the van is passing your door anyway. Please keep the bay clear, since it will have the long ladders on."
  - "Our office is short-handed until {day:%d %B}, so forgive slow answers about the {plant}. The out-of-hours number works as usual."
  - "The drawing of the {plant} that you sent is older than the pipework. We will mark up what is really there and let you have it back."
  - "The maker has changed the part numbers for the {plant}. The new ones fit the same, and the price to you is no different."
  - "I have sent the risk assessment for the {plant} again, as the first went to an old address. Tell me if your people want it in their own form."
