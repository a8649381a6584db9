import { createInstance } from "i18next";

const translator = createInstance(
  { resources: {}, initAsync: false, fallbackLng: false, load: "currentOnly" },
  () => {},
);

/** The form of the message `key` for `count`, or "" if `messages`, the key's namespace in `locale`, has none. */
export function selectPluralForm(messages: object, key: string, locale: string, count: number | undefined): string {
  const [namespace = ""] = key.split(":");
  if (!translator.hasResourceBundle(locale, namespace))
    translator.addResourceBundle(locale, namespace, messages, false, true, { skipCopy: true } as object);
  return translator.t(key, { lng: locale, count, skipInterpolation: true, defaultValue: "" });
}
