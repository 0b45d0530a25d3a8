packages:
  - packages/*
  - services/*
  - test
  - test/harness

# Puts `figqa` in node_modules/.bin.
publicHoistPattern: ["@figqa/cli"]
confirmModulesPurge: false
# No dependency needs its install script, and `prepare` would start the install again.
ignoreScripts: true
# Lets a script set a variable on Windows too.
shellEmulator: true
