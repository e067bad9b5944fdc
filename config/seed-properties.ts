import fc from "fast-check";

// A fixed seed makes every failure repeatable. PROPERTY_SEED explores other cases.
fc.configureGlobal({ seed: Number(process.env.PROPERTY_SEED ?? 20270102) });
