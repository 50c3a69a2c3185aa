protected: [main]
setup: false
suites:
  unit:
    run: node --test
review:
  engines: [stand-in]
  commands:
    stand-in: { run: node stand-in-reviewer.mjs }
