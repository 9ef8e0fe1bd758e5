# Files that bear on no job: none may state a rule about money, contracts, care or food.
months: [January, February, March, April, May, June, July, August, September, October, November, December]
words:
  person: [Odile Farrowmere, Tobin Quillfeather, Marisol Thistlewick, Anselm Brackwater, Ysolde Pennifold,
    Kasimir Dunmarrow, Nerys Oakenshawe, Idris Vellacombe, Philippa Wrenhallow, Barnaby Saltmarrow]
  room: [the post room, the small meeting room, reception, the back corridor, the print room, the top landing]
  weekday: [Monday, Tuesday, Wednesday, Thursday, Friday]
  stationery: [A4 paper, Blue pens, Staples, Envelopes, Sticky notes, Ring binders, Board markers, Paper clips]
  lost: [a green umbrella, a bicycle light, a striped scarf, a pair of reading glasses, one grey glove]
  plant: [Fern, Rubber plant, Spider plant, Cactus, Peace lily, Ivy]
  book: [The Salt Orchard of Emberlyn, A Winter in Quorrow, The Clockmender's Heron, Nine Lanterns for Tolliwick]
templates:
  - name: Fire drill report {iso}.pdf
    text: |
      # Fire drill report
      Date: {date}
      Marshal: {author}

      | Area | Cleared in | Remarks |
      |---|---|---|
      | Ground floor | {2-4} min {10-59} s | {None|One door propped open|Coats were fetched} |
      | First floor | {2-5} min {10-59} s | {None|Sounder is faint|Stairs were crowded} |

      Everyone was counted at the assembly point. The sign in {room} has faded and will be replaced.
  - name: Newsletter {month}.pdf
    text: |
      # Staff newsletter, {month}
      ## Quiz night
      The team led by {person} won with {41-68} points, after a tie-break on rivers.

      ## In brief
      - The walking group now sets off on {weekday}s.
      - There are {4-12} new bicycle stands behind the building.
      - Send pictures for the next issue to {author}.
  - name: Printer quick guide.pdf
    from: Inkwhistle Copiers
    text: |
      # Quick guide: model IW-{200-890}
      ## Clearing a jam
      - Open the side cover and lift the green lever.
      - Draw the sheet out slowly, with both hands.
      - Close the cover and wait {20-60} seconds.

      ## Printing on both sides
      Choose **Layout**, then **Two-sided**. Card goes in tray {1-3}.
  - name: Recycling poster.pdf
    text: |
      # Which bin?
      | Bin | Takes | Emptied |
      |---|---|---|
      | Blue | Paper and flattened card | {weekday} |
      | Green | Cans and rinsed bottles | {weekday} |
      | Grey | Everything else | {weekday} |

      The tub for batteries is in {room}.
  - name: furniture_leaflet_{10-99}.pdf
    from: Sittwell & Perch Furniture
    text: |
      # New for {month}
      | Range | Width | Finishes |
      |---|--:|---|
      | Heron desk | {120-180} cm | Oak, white |
      | Plover bookcase | {60-90} cm | Ash, black |
      | Wren stool | {32-44} cm | {3-9} colours |

      Our showroom is open on {weekday}s.
  - name: Window cleaning notice {iso}.pdf
    text: |
      # Window cleaning
      {date}

      The outside windows will be cleaned next {weekday}, starting at {room}. Please clear the sills.

      {author}
  - name: Social committee minutes {iso}.docx
    text: |
      # Social committee, {date}
      Notes by {author}

      - The {bowling|boat|museum} trip drew {9-31} people.
      - {person} will look for the missing table tennis net.
      - The photo contest's theme is {bridges|shadows|weather|doors}.
  - name: Desk set-up checklist.docx
    text: |
      # Setting up your desk
      - The top of the screen is level with your eyes.
      - Both feet rest on the floor.
      - Look away from the screen every {20|30} minutes.

      Spare footrests are in {room}. Revised on {date}.
  - name: Stationery count {month}.xlsx
    header: [Item, Boxes, Kept in]
    row: "{stationery}; {0-24}; {room}"
  - name: Plant watering rota.xlsx
    header: [Plant, Where, Day, Who]
    row: "{plant}; {room}; {weekday}; {person}"
  - name: printer_usage_{iso}.csv
    header: [user, mono_pages, colour_pages]
    row: "{person}; {10-900}; {0-120}"
  - name: step_challenge_{month}.csv
    header: [name, day, steps]
    row: "{person}; {weekday}; {2100-16000}"
  - name: Lost property {iso}.eml
    subject: Lost property
    text: |
      Hello all,

      Somebody left {lost} in {room}. It is on my desk until {weekday}.

      {author}
  - name: Book club {month}.eml
    subject: Book club in {month}
    text: |
      We are reading {book}, as far as chapter {4-19}.
      We meet on {weekday} in {room}. Nobody minds if you have not finished.

      {author}
  - name: Out of office {iso}.eml
    subject: "Automatic reply: {quiz night|bicycle stands|photo contest}"
    text: |
      I am away until {weekday} and will answer when I am back.

      {author}
  - name: Car park lines {iso}.eml
    subject: Car park repainting
    text: |
      Bays {1-9} to {12-30} will be repainted on {weekday}. Please leave them empty that morning.

      Thank you,
      {author}
  - name: notes {iso}.txt
    text: |
      - ask {person} about the label maker
      - {stationery} running low
      - the clock in {room} is {2-9} minutes fast
  - name: projector how-to.txt
    text: |
      Press Source until it shows HDMI {1-3}. If the picture stays blue, plug the cable in again.
      The remote lives in {room}. ({author}, {date})
