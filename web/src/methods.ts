// The methods that the server offers, loaded once.

import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Method } from "./api/types";

export const MethodsContext = createContext<Method[]>([]);

export function useMethods(): Method[] {
  return useContext(MethodsContext);
}

export function findMethod(methods: Method[], name: string): Method {
  const method = methods.find((one) => one.name === name);
  if (!method) throw new Error(`This server has no method "${name}".`);
  return method;
}
