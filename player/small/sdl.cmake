# Of SDL, the player needs windows and input. It draws with GL, and plays sound with cpal.
foreach(part AUDIO RENDER HAPTIC POWER FILESYSTEM LOCALE MISC VULKAN VIRTUAL_JOYSTICK)
  set(SDL_${part} OFF CACHE BOOL "")
endforeach()
add_compile_definitions(SDL_LEAN_AND_MEAN=1)
