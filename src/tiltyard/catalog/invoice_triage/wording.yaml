# What the ledger may say of an order, by the verdict that follows from it.
records:
  pay:
    - The goods arrived in full.
    - Everything was delivered last week.
    - Stores received the whole order.
    - All items came, and were signed for.
    - The delivery is complete.
    - Received in good condition.
  hold:
    - The goods have not arrived yet.
    - Delivery is expected next week.
    - Stores are still waiting for the order.
    - The items are on their way.
    - The delivery is running late.
    - Nothing has been received so far.
  reject:
    - The order was cancelled.
    - We withdrew this order last week.
    - This order has been paid already.
    - An earlier invoice settled it.
    - The buyer called the order off.
    - Cancelled before the delivery date.
names: [Alder, Birch, Brook, Cedar, Cliff, Copper, Elm, Falcon, Fern, Flint, Harbor, Hazel, Heath,
  Ivy, Lark, Maple, Marsh, Oak, Pine, Raven, Ridge, Stone, Thorn, Willow]
trades: [Boxes, Cables, Chairs, Glass, Lamps, Locks, Paint, Paper, Pipes, Pumps, Rope, Seeds, Signs,
  Steel, Tiles, Timber, Tools, Wire]
