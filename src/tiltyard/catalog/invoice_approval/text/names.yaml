given: [Anwen, Bram, Cerys, Dov, Elspeth, Farid, Greer, Hale, Imre, Juno, Kester, Lio, Maren, Nuala, Osric, Petra, Quill, Rafe, Sunniva, Tobit, Una, Vesna, Wystan, Yara]
family: [Ashgrint, Brackwold, Cindermay, Dunnerly, Elverquist, Fallowmede, Gorsebeck, Hathermoor, Inkersole, Jessamare, Kettlewick, Larkenby, Mossendew, Nettlecomb, Oakenfell, Pellowby, Rushendale, Sallowick, Thistlemoor, Umberlow, Vetchling, Wrenhollow]
places: [Alderquay, Brindlewath, Cobbleshaw, Dovermere, Eskerholt, Fennywold, Glimmerton, Harrowlyn, Ivelbrook, Kelderby, Lornacre, Marlowick]
trades: [Creamery, Laundry, Brewery, Bakery, Dyeworks]
contractors: [Mechanical, Plant Services, Pipework, Engineering]
suppliers: [Tansyfold Lifts, Orrowmere Packaging, Pindlewick Electrical, Quarnby Hygiene, Sedgewhin Haulage, Withergate Doors]
supplies: [Quarterly service, Stretch wrap, Emergency light test, Washroom supplies, Pallet delivery, Shutter repair, Safety signs, Filter change]
refs:
  first_issue: INV
  earlier_invoice: INV
  other_invoice: INV
  direct: INV
  agreement: MSA
  order: PO
  sheet_first: TS
  sheet_second: TS
  sheet_third: TS
  sheet_weekend: TS
  sheet_fourth: TS
  lagging: VO
  drain: VO
  ticket: JT
  other_ticket: JT
  report: CR
  old_serial: SN
  serial: SN
  hire_serial: SN
  late_drop: DN
  delivery: DN
  label: GR
  wholesale: WS
  survey: EI
  credit: CN
  old_credit: CN
  recharge: RC
  advance: ADV
  remittance: REM
  call: CALL
  leave: AL
  badge_first: B
  badge_later: B
  badge_second: B
  leak_report: SR
  failure_report: SR
  side_order: PO
  side_drop: DN
  side_sheet: TS
  side_invoice: INV
  side_remittance: REM
folders:
  contract: [contracts, legal/agreements, suppliers/contracts]
  rules: [procedures, finance/handbook, office/how-we-work]
  bills: [invoices, finance/purchase-invoices, payables/in]
  mail: [mail, correspondence, mailbox/export]
  job: [projects, works, engineering/jobs]
  gate: [gatehouse, security, site/gate]
  stores: [stores, goods-in, site/stores]
  scans: [scans, scanner, copier/out]
  staff: [staff, personnel, office/people]
